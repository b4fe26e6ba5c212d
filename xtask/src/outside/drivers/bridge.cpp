// Compiled with the solution, whose macros may redefine anything, so it says as little as it can.
// The driver runs from the last static initializer and exits there. A main in the solution is
// therefore never reached, and need not be renamed.
#include <string>
#include <vector>

typedef std::vector<std::string> gridcheck_rows;
bool gridcheck_drive(long (*solve)(gridcheck_rows &));

#include "solution.cpp"

static long gridcheck_solve(gridcheck_rows &gridcheck_map) {
    static GRIDCHECK_CLASS *gridcheck_solver = new GRIDCHECK_CLASS();
    return gridcheck_solver->GRIDCHECK_METHOD(gridcheck_map);
}

static bool gridcheck_driven = gridcheck_drive(gridcheck_solve);
