#include "kernels/support/spelling.h"

#include "kernels/support/integers.h"

#include <limits.h>
#include <string.h>

enum { LONGEST = 48 };

/* Insertions, deletions and swaps of neighbours cost 2, and a changed letter 3: a name that is cut
 * short or transposed is likelier than one with other letters. */
static int distance(const char *a, const char *b) {
  int rows = (int)strnlen(a, LONGEST), columns = (int)strnlen(b, LONGEST);
  int cost[LONGEST + 1][LONGEST + 1] = {{0}};
  for (int i = 0; i <= LONGEST; i++) cost[i][0] = cost[0][i] = 2 * i;
  for (int i = 1; i <= rows; i++)
    for (int j = 1; j <= columns; j++) {
      int change = spelling_lower(a[i - 1]) == spelling_lower(b[j - 1]) ? 0 : 3;
      int64_t best =
          min_of(cost[i - 1][j - 1] + change, min_of(cost[i - 1][j], cost[i][j - 1]) + 2);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = min_of(best, cost[i - 2][j - 2] + 2);
      cost[i][j] = (int)best;
    }
  return cost[rows][columns];
}

const char *spelling_nearest(const char *name, const char *const *known) {
  const char *nearest = known[0];
  int least = INT_MAX;
  for (; *known; known++) {
    int edits = distance(name, *known);
    if (edits >= least) continue;
    least = edits;
    nearest = *known;
  }
  return nearest;
}
