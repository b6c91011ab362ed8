#include "tools/compare/input.h"

#include "tools/util.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static enum { TERMINAL, SEEKABLE, STREAM } source;
static off_t origin; /* of a seekable source */

static int recording;
static off_t recorded, fed;
static bool exhausted;
static int feed = -1; /* our end of the running program's pipe */

void input_init(void)
{
    origin = lseek(STDIN_FILENO, 0, SEEK_CUR);
    source = isatty(STDIN_FILENO) ? TERMINAL : origin >= 0 ? SEEKABLE : STREAM;
    if (source == STREAM)
        recording = temporary_file();
}

int input_begin(void)
{
    int ends[2] = {-1, -1};
    if (source == TERMINAL)
        ends[0] = open("/dev/null", O_RDONLY | O_CLOEXEC);
    else if (source == SEEKABLE && lseek(STDIN_FILENO, origin, SEEK_SET) >= 0)
        ends[0] = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    else if (source == STREAM && pipe2(ends, O_CLOEXEC) == 0)
        fcntl(ends[1], F_SETFL, O_NONBLOCK);
    if (ends[0] < 0)
        err(EXIT_TROUBLE, "cannot replay standard input");
    feed = ends[1];
    fed = 0;
    return ends[0];
}

struct pollfd input_need(void)
{
    if (fed == recorded && exhausted)
        input_end();
    if (feed >= 0 && fed == recorded)
        return (struct pollfd){.fd = STDIN_FILENO, .events = POLLIN};
    return (struct pollfd){.fd = feed, .events = POLLOUT};
}

void input_feed(void)
{
    static char block[1 << 16];
    if (fed == recorded) {
        ssize_t length = read(STDIN_FILENO, block, sizeof block);
        if (length < 0 && errno == EAGAIN)
            return;
        if (length < 0 || write(recording, block, length) != length)
            err(EXIT_TROUBLE, "cannot record standard input in %s", temporary_folder());
        recorded += length;
        exhausted = length == 0;
        return;
    }
    ssize_t length = pread(recording, block, sizeof block, fed);
    if (length <= 0)
        err(EXIT_TROUBLE, "cannot replay standard input");
    length = write(feed, block, length);
    if (length >= 0)
        fed += length;
    else if (errno != EAGAIN)
        input_end(); /* the program has closed its input */
}

void input_end(void)
{
    if (feed >= 0)
        close(feed);
    feed = -1;
}
