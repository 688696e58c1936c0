from mlir.dialects.linalg.opdsl.lang import *

Sample = TV.Sample


@linalg_structured_op
def fir(
    signal=TensorDef(Sample, S.OT * S.HOP + S.W),
    taps=TensorDef(Sample, S.W),
    out=TensorDef(U, S.OT, output=True),
    hop=IndexAttrDef(S.HOP, default=[2]),
):
    """Filters a signal and keeps every hop-th result."""
    domain(D.t, D.w)
    sample = TypeFn.cast_signed(U, signal[D.t * S.HOP + D.w])
    out[D.t] += sample * TypeFn.cast_signed(U, taps[D.w])
