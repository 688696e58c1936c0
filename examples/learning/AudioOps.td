// A small dialect for sound. docs/learning.md shows how oplens learns it.

include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Audio_Dialect : Dialect {
  let name = "audio";
  let cppNamespace = "::audio";
  let useDefaultTypePrinterParser = 1;
}

def Audio_Clip : TypeDef<Audio_Dialect, "Clip"> {
  let mnemonic = "clip";
  let summary = "a clip of sound";
  let parameters = (ins "unsigned":$channels);
  let assemblyFormat = "`<` $channels `>`";
}

def Audio_Curve : I32EnumAttr<"Curve", "the curve of a fade", [
    I32EnumAttrCase<"linear", 0>,
    I32EnumAttrCase<"cosine", 1>]> {
  let cppNamespace = "::audio";
}

class Audio_Op<string mnemonic, list<Trait> traits = []>
    : Op<Audio_Dialect, mnemonic, traits # [Pure]>;

def Audio_GainOp : Audio_Op<"gain", [AllTypesMatch<["clip", "result"]>]> {
  let summary = "Makes a clip louder or softer";
  let arguments = (ins Audio_Clip:$clip, F32:$decibels);
  let results = (outs Audio_Clip:$result);
  let assemblyFormat = "$clip `by` $decibels attr-dict `:` qualified(type($clip))";
}

def Audio_FadeOp : Audio_Op<"fade", [AllTypesMatch<["clip", "result"]>]> {
  let summary = "Fades a clip out";
  let description = [{
    The last `samples` samples of each channel fall to silence.
  }];
  let arguments = (ins Audio_Clip:$clip, Index:$samples, Audio_Curve:$curve);
  let results = (outs Audio_Clip:$result);
  let assemblyFormat = "$curve $clip `over` $samples attr-dict `:` qualified(type($clip))";
}

def Audio_MixOp : Audio_Op<"mix"> {
  let summary = "Adds clips together";
  let arguments = (ins Variadic<Audio_Clip>:$clips);
  let results = (outs Audio_Clip:$result);
  let assemblyFormat = "$clips attr-dict `:` functional-type($clips, $result)";
}
