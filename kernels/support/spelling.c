#include "kernels/support/spelling.h"

#include "kernels/support/integers.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LENGTH = 128, MIN_ABBREVIATION = 4 };

/* The costs of edits. A slip adds or drops a letter, or swaps two neighbours. Another letter more
 * often means another word, above all at the start: f16 is no misspelling of i16. */
enum { SLIP = 2, OTHER_LETTER = 3, OTHER_FIRST_LETTER = 4, MAX_COST = 6, TOO_FAR = INT_MAX };

/* A name in lower case, without separators. */
typedef struct Letters {
  int count;
  char at[MAX_LENGTH];
} Letters;

static Letters letters_of(const char *name, size_t length) {
  Letters letters = {0};
  for (size_t i = 0; i < length && letters.count < MAX_LENGTH; i++)
    if (!strchr("-_% ", name[i])) letters.at[letters.count++] = spelling_lower(name[i]);
  return letters;
}

static bool starts_with(const Letters *name, const Letters *start) {
  return start->count <= name->count && memcmp(name->at, start->at, (size_t)start->count) == 0;
}

bool spelling_matches(const char *name, const char *other, size_t length) {
  Letters a = letters_of(name, strlen(name)), b = letters_of(other, length);
  return a.count == b.count && starts_with(&a, &b);
}

/* The least cost of edits that turn one name into the other. Only three rows of the usual table are
 * kept. */
static int edit_cost(const Letters *a, const Letters *b) {
  int rows[3][MAX_LENGTH + 1] = {{0}};
  for (int j = 0; j <= b->count; j++) rows[0][j] = SLIP * j;
  for (int i = 1; i <= a->count; i++) {
    int *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    row[0] = SLIP * i;
    for (int j = 1; j <= b->count; j++) {
      int change = i + j == 2 ? OTHER_FIRST_LETTER : OTHER_LETTER;
      int64_t best = min_of(above[j - 1] + (a->at[i - 1] == b->at[j - 1] ? 0 : change),
                            min_of(above[j], row[j - 1]) + SLIP);
      if (i > 1 && j > 1 && a->at[i - 1] == b->at[j - 2] && a->at[i - 2] == b->at[j - 1])
        best = min_of(best, two_above[j - 2] + SLIP);
      row[j] = (int)best;
    }
  }
  return rows[a->count % 3][b->count];
}

/* The highest cost that still leaves a name of this length recognizable. */
static int allowed_cost(int length) {
  if (length <= 1) return 0;
  if (length <= 5) return OTHER_LETTER;
  if (length <= 7) return 2 * SLIP;
  return length <= 12 ? SLIP + OTHER_LETTER : MAX_COST;
}

/* An abbreviation ranks behind every misspelling, and the shortest completion comes first. */
static int distance(const Letters *name, const Letters *known) {
  int extra = known->count - name->count;
  int cost = SLIP * abs(extra) <= MAX_COST ? edit_cost(name, known) : TOO_FAR;
  if (cost <= allowed_cost((int)max_of(name->count, known->count))) return cost;
  return name->count >= MIN_ABBREVIATION && starts_with(known, name) ? MAX_COST + extra : TOO_FAR;
}

/* Ties go by the alphabet, since a list that comes from a hash table has no fixed order. */
const char *spelling_nearest(const char *name, const char *const *known) {
  Letters given = letters_of(name, strlen(name));
  const char *nearest = NULL;
  int least = TOO_FAR;
  for (; *known; known++) {
    Letters candidate = letters_of(*known, strlen(*known));
    int cost = distance(&given, &candidate);
    if (cost < least || (nearest && cost == least && strcmp(*known, nearest) < 0)) {
      least = cost;
      nearest = *known;
    }
  }
  return nearest;
}
