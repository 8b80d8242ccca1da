/* Judges from a failed compile's log whether another way of compiling could succeed. */
#pragma once

typedef enum Diagnosis {
  DIAGNOSIS_NAME,        /* The error follows the source: a wrong name, or an open brace. */
  DIAGNOSIS_MISTAKE,     /* nvcc would refuse the source too. */
  DIAGNOSIS_MISSPELLING, /* An undeclared name that is a mistake, unless a C header declares it. */
  DIAGNOSIS_UNDECLARED,  /* An undeclared name that a C header, or else nvcc, may declare. */
  DIAGNOSIS_OTHER,       /* Host code, a missing header, an option, or anything else. */
} Diagnosis;

/* `code` is the user's source and headers. */
Diagnosis diagnose(const char *log, const char *code);
