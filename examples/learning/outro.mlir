func.func @outro(%voice: !audio.clip<1>, %music: !audio.clip<2>) -> !audio.clip<2> {
  %softer = arith.constant -12.0 : f32
  %second = arith.constant 48000 : index
  %bed = audio.gain %music by %softer : !audio.clip<2>
  %all = audio.mix %voice, %bed : (!audio.clip<1>, !audio.clip<2>) -> !audio.clip<2>
  %end = audio.fade cosine %all over %second : !audio.clip<2>
  return %end : !audio.clip<2>
}
