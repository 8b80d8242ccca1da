/* The prompt's history, in Readline and in a file. If the file cannot be written, a notice is
 * printed once, and the history is kept in memory only. */
#pragma once

/* Loads the file, which may be missing. With a NULL path nothing is saved. */
void history_start(const char *path);

/* Adds an entry, and saves it at once. */
void history_add(const char *entry);
