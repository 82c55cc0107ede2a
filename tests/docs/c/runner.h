/* Runs the manual's C examples, which extract.py writes as one main function. */
#ifndef CULVERT_DOCS_RUNNER_H
#define CULVERT_DOCS_RUNNER_H

#include <culvert/culvert.h>
#include <stdio.h>

#define NUMBERS(...) (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double)
#define CLAIM(where, claimed, actual) claim(where, claimed, actual)

/* The stream of a context that each example gets anew. */
extern culvert_stream stream;

/* Ends the example before, and says whether this one can run. Any call that fails in it fails the example. */
int begin(const char* name, const char* needs);

void claim(const char* where, const double* claimed, size_t claimed_count, const double* actual, size_t actual_count);

/* Ends the last example, and gives the exit status. */
int finish(void);

/* A float32 vector on the example's stream. */
culvert_array vector(const double* values, size_t count);

#endif
