.equ ANSWER = 42
