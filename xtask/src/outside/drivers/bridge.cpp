// Compiled with the solution, whose macros may redefine anything, so it says as little as it can.
// The driver runs from the last static initializer and exits there. A main in the solution is
// therefore never reached, and need not be renamed.
#include "solution.cpp"

#include <string>
#include <vector>

bool gridcheck_drive(long (*)(char **, char **));

static long gridcheck_solve(char **gridcheck_first, char **gridcheck_last) {
    std::vector<std::string> gridcheck_rows(gridcheck_first, gridcheck_last);
    static GRIDCHECK_CLASS *gridcheck_solver = new GRIDCHECK_CLASS();
    return gridcheck_solver->GRIDCHECK_METHOD(gridcheck_rows);
}

static bool gridcheck_driven = gridcheck_drive(gridcheck_solve);
