# Reads one grid, calls the solution and prints its answer. Arguments: the file, class and method.
import importlib
import os
import sys

path, class_name, method_name = sys.argv[1:]
rows = tuple(sys.stdin.read().split()[2:])

# The judge ignores what a solution prints.
answer = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)

solution = importlib.import_module(os.path.splitext(os.path.basename(path))[0])
answer.write("%s\n" % (getattr(getattr(solution, class_name)(), method_name)(rows),))
answer.flush()
