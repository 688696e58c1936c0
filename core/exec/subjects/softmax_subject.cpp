// `--op linalg.softmax`, which has no formula to instantiate.
#include "core/exec/structured/softmax.h"
#include "core/exec/subjects/attributes.h"
#include "core/exec/subjects/given_value.h"
#include "core/exec/subjects/subjects.h"
#include "core/exec/values/value_text.h"

namespace oplens::exec {

void evaluateSoftmax(Session& session) {
  if (!session.request().trace.empty()) refuseRequest("only a structured op can be traced");
  const std::vector<GivenValue> given = givenInputs(session, 2);
  if (given.size() > 2) refuseRequest("softmax takes an input and an output");
  const ScalarType element = given[0].element().value_or(ScalarType::f32());
  const Indices shape = given[0].shape().value_or(Indices{2, 3});
  if (!element.isFloat()) given[0].refuse(formatted("softmax takes floats, not {0}", element));
  if (given[1].element().value_or(element) != element ||
      given[1].shape().value_or(shape) != shape) {
    given[1].refuse("the output must have the input's type");
  }

  op::Arguments arguments;
  applyAttributes(session.request(), StringRef("dimension"), arguments);
  SmallVector<int64_t, 3> dimension{std::ssize(shape) - 1};
  if (!arguments.attributes.empty()) dimension = arguments.attributes.front().indices;
  if (dimension.size() != 1 || dimension[0] < 0 || dimension[0] >= std::ssize(shape)) {
    refuseRequest(formatted("'dimension' must be one number below the rank, {0}", shape.size()));
  }

  const View input = given[0].make(element, shape);
  const View output = session.allocate(element, shape, {});
  const std::string type = "tensor<" + valueTypeText(input) + ">";
  session.outcome().inputs.push_back({"input", type, input, !given[0].hasContent()});
  session.outcome().attributes.push_back({"dimension", std::to_string(dimension[0])});
  runSoftmax(session, input, output, dimension[0], {});
  addResult(session, {"output", type, output}, {});
}

}  // namespace oplens::exec
