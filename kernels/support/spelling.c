#include "kernels/support/spelling.h"

#include "kernels/support/integers.h"

#include <limits.h>
#include <string.h>

enum { MAX_LENGTH = 48 };

/* The edit distance between two names. An insertion, a deletion or a swap of neighbours costs 2,
 * and a substitution 3, because a name is more often cut short or transposed than given other
 * letters. */
static int distance(const char *a, const char *b) {
  int rows = (int)strnlen(a, MAX_LENGTH), columns = (int)strnlen(b, MAX_LENGTH);
  int cost[MAX_LENGTH + 1][MAX_LENGTH + 1] = {{0}};
  for (int i = 0; i <= MAX_LENGTH; i++) cost[i][0] = cost[0][i] = 2 * i;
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
  int min_edits = INT_MAX;
  for (; *known; known++) {
    int edits = distance(name, *known);
    if (edits >= min_edits) continue;
    min_edits = edits;
    nearest = *known;
  }
  return nearest;
}
