/* The entries of this and earlier sessions. A file that cannot be used costs one notice. */
#pragma once

/* Loads the file, which may be missing. With a NULL path nothing is saved. */
void history_start(const char *path);

/* Adds an entry, and saves it at once. */
void history_add(const char *entry);
