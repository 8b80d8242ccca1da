/* What the two forms of top_k share. */
#pragma once

#include "kernels/algorithms/order/sort_request.h"

/* Both rows start with these operands, and end with `out` and `values_out`. */
enum { IN, K, VALUES, SMALLEST, SORTED, TOP_K_INPUT_COUNT };
#define TOP_K_INPUTS                                                                               \
  [IN] = {MAIN_INPUT, .noun = "key"}, [K] = {OPERAND_LIMIT, "k", "k", .position = 2},              \
  [VALUES] = {VALUES_OPTION}, [SMALLEST] = {FLAG_OPTION("smallest"), .presence = "SMALLEST"},      \
  [SORTED] = {FLAG_OPTION("sorted"), .is_on_by_default = true}

/* A ticket (ticket.cuh) has room for a key of this many bytes. */
enum { MAX_TICKET_KEY_BYTES = 8 };

Type ticket_type(const Job *job);

/* Declares what ticket.cuh needs. */
void declare_tickets(Program *program, const Job *job);

/* A sort of the job's length, in its direction, from these inputs to its outputs. */
Sort top_k_sort(const Job *job, const Iterator *keys, const Iterator *values);

/* The job, with scratch for its outputs. CUB's results are in no order, so they are sorted from
 * there. */
Job top_k_into_scratch(Plan *plan, const Job *job);

Error *count_top_k_traffic(const Job *job);
