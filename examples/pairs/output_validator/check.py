import re
import sys

n = int(open(sys.argv[1]).read())
answer = open(sys.argv[2]).read().split()
output = sys.stdin.buffer.read().decode("latin-1").split()


def reject(why):
    print(why, file=sys.stderr)
    sys.exit(43)


if output == ["none"]:
    if answer != ["none"]:
        reject("there is a pair")
elif len(output) != 2 or not all(re.fullmatch("[0-9]{1,13}", word) for word in output):
    reject("expected two numbers, or none")
elif min(map(int, output)) < 2 or int(output[0]) * int(output[1]) != n:
    reject("that is no pair for n")
sys.exit(42)
