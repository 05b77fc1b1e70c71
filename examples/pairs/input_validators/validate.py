import re
import sys

text = sys.stdin.read()
if not re.fullmatch(r"[1-9][0-9]*\n", text):
    sys.exit("expected one positive number on a line")
if int(text) > 10**12:
    sys.exit("n is above 10^12")
sys.exit(42)
