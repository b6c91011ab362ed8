#include "tools/compare/teams.h"

#include "tools/preload.h"

#include <ctype.h>
#include <string.h>

#define MARK "fjrun: a team of "

void request_team_sizes(void)
{
    set_variable("OMP_DISPLAY_AFFINITY", "true");
    set_variable("OMP_AFFINITY_FORMAT", MARK "%N");
    set_variable("OMP_DISPLAY_ENV", "true");
}

static int largest_in(struct text text)
{
    int largest = 0;
    const char *end = text.start + text.length;
    for (const char *next = text.start;
         (next = memmem(next, end - next, MARK, strlen(MARK))) != NULL;) {
        int size = 0;
        for (next += strlen(MARK); next < end && isdigit((unsigned char)*next) && size < 1000000;
             next++)
            size = 10 * size + *next - '0';
        largest = FJ_MAX(largest, size);
    }
    return largest;
}

/* libgomp says nothing of a team of one. Its settings show that it could have been heard. */
int largest_team(struct text output, struct text errors)
{
    static const char settings[] = "OPENMP DISPLAY ENVIRONMENT BEGIN";
    int printed = largest_in(output), warned = largest_in(errors);
    return FJ_MAX(printed, warned)
               ?: memmem(errors.start, errors.length, settings, strlen(settings)) != NULL;
}
