"""Prints one uniform museum for the seed that is given."""
import random
import sys

random.seed(int(sys.argv[1]))
rows, columns = random.randint(2, 8), random.randint(2, 8)
cells = random.choices(".#J", k=rows * columns - 2) + ["S", "E"]
random.shuffle(cells)
print(1)
print(rows, columns, random.randint(1, 2 * rows * columns))
for row in range(rows):
    print("".join(cells[row * columns : (row + 1) * columns]))
