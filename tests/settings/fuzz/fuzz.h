/* What the fuzz targets share. Each defines fuzz_text, which gets the input as a string. */
#ifndef TESTS_SETTINGS_FUZZ_H
#define TESTS_SETTINGS_FUZZ_H

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void fuzz_text(char *text);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    fuzz_text(text);
    free(text);
    return 0;
}

#endif
