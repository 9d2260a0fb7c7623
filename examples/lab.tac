# A small optimisation lab: sums (a + 5) * (a + 5) * i for i from 1 to n.
#
#     minic opt --trace examples/lab.tac
#     minic run examples/lab.tac a=1 n=3
#     minic compile --target risc -O examples/lab.tac

t1 = 2 + 3          # folds to 5
t2 = a + t1
t3 = a + t1         # the same as t2
square = t2 * t3
t4 = square * 7     # never read
sum = 0
i = 1
label top
if i > n goto done
t5 = square * i
t6 = t5 + 0         # just t5
sum = sum + t6
i = i + 1
goto top
label done
