// Loops, branches and calls.
func.func @factorial(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %done = arith.cmpi sle, %n, %one : i32
  cf.cond_br %done, ^exit(%one : i32), ^recurse
^recurse:
  %m = arith.subi %n, %one : i32
  %self = func.constant @factorial : (i32) -> i32
  %rest = func.call_indirect %self(%m) : (i32) -> i32
  %product = arith.muli %n, %rest : i32
  cf.switch %n : i32, [default: ^exit(%product : i32), 3: ^exit(%n : i32)]
^exit(%r: i32):
  return %r : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %minus = arith.constant -9 : index
  %five = arith.constant 5 : i32
  %f = call @factorial(%five) : (i32) -> i32
  vector.print %f : i32

  %sum:2 = scf.parallel (%i, %j) = (%c0, %c1) to (%c7, %c7) step (%c2, %c1) init (%c0, %c1) -> (index, index) {
    %p = arith.muli %i, %j : index
    scf.reduce(%p, %j : index, index) {
    ^bb0(%a: index, %b: index):
      %s = arith.addi %a, %b : index
      scf.reduce.return %s : index
    }, {
    ^bb0(%a: index, %b: index):
      %s = arith.maxui %a, %b : index
      scf.reduce.return %s : index
    }
  }
  vector.print %sum#0 : index punctuation <comma>
  vector.print %sum#1 : index

  %low = arith.constant 100 : i8
  %high = arith.constant 200 : i8
  %step = arith.constant 40 : i8
  scf.for unsigned %i = %low to %high step %step : i8 {
    vector.print %i : i8
  }
  %picked = scf.index_switch %c2 -> index
  case 7 { scf.yield %c0 : index }
  case 2 { scf.yield %minus : index }
  default { scf.yield %c1 : index }
  vector.print %picked : index

  %x = arith.constant 1.5 : f32
  %total:2 = affine.parallel (%i, %j) = (0, max(%c1, 2)) to (3, min(%c7, 9)) step (1, 2) reduce ("addi", "mulf") -> (i32, f32) {
    %v = affine.apply affine_map<(i, j)[s] -> ((i + s) floordiv 4 + (j + s) mod 5 + i ceildiv 2)>(%i, %j)[%minus]
    %n = arith.index_cast %v : index to i32
    affine.yield %n, %x : i32, f32
  }
  vector.print %total#0 : i32
  vector.print %total#1 : f32
  affine.for %i = max affine_map<()[s] -> (s, 1)>()[%minus] to %c7 step 2 {
    affine.if affine_set<(i) : (i - 3 >= 0, i mod 3 == 0)>(%i) {
      vector.print str "three\n"
    } else {
      %parts:2 = affine.delinearize_index %i into (4, %c2) : index, index
      %back = affine.linearize_index [%parts#1, %parts#0] by (2, 10) : index
      vector.print %back : index
    }
  }
  return
}
