/* The memory that the segmented sort's plan and its kernels share. Valid as C and as C++. */
#pragma once

/* The segment that holds a multiple of `tile_items`, where one tile ends and the next starts. */
typedef struct Cut {
  long long segment, start, end;
  int first_tile; /* The tile that has the segment's first item. */
  int passes;     /* How many passes merge its pieces. It is 0 if one tile has them all. */
} Cut;

/* A block that sorts a tile has this header, then a Crossing for each thread, then the entries. */
typedef struct TileHeader {
  unsigned max_crossed[32]; /* For each warp: the most boundaries between threads in one segment. */
} TileHeader;

/* The part of a tile that belongs to the segment of a thread's first entry. */
typedef struct Crossing {
  unsigned short start, end;
} Crossing;
