/* How fjrun --compare judges outputs and timings. */
// clang-format off
// test-sources: tools/compare/outputs.c tools/compare/shapes.c tools/compare/statistics.c tools/util.c
// clang-format on
// test-ways: linked
#include "tests/harness/tap.h"
#include "tools/compare/outputs.h"
#include "tools/compare/statistics.h"

#include <math.h>
#include <string.h>

static struct text text(const char *string)
{
    return (struct text){string, strlen(string)};
}

static enum likeness judged(const char *first, const char *second, const char *output)
{
    struct text stock[] = {text(first), text(second)};
    struct baseline *baseline = baseline_create(stock, 2, NULL);
    enum likeness likeness = baseline_judge(baseline, text(output)).likeness;
    baseline_destroy(baseline);
    return likeness;
}

TEST(steady_output_must_match_exactly)
{
    CHECK_EQ(judged("", "", ""), OUTPUT_SAME);
    CHECK_EQ(judged("a\nb\n", "a\nb\n", "a\nb\n"), OUTPUT_SAME);
    CHECK_EQ(judged("a\nb\n", "a\nb\n", "b\na\n"), OUTPUT_REORDERED);
    const char *wrong[] = {"", "a\n", "a\nb", "a\nb \n", "a\nc\n", "a\nb\nb\n"};
    for (size_t i = 0; i < FJ_LENGTH(wrong); i++)
        CHECK_EQ(judged("a\nb\n", "a\nb\n", wrong[i]), OUTPUT_DIFFERS);
    CHECK_EQ(judged("", "", "a\n"), OUTPUT_DIFFERS);
}

TEST(only_words_that_vary_are_free)
{
    const char *first = "10:59:58 sum=7 in 12.50 s\n", *second = "10:59:59 sum=7 in 12.75 s\n";
    CHECK_EQ(judged(first, second, "11:00:00 sum=7 in  0.31 s\n"), OUTPUT_VARIES);
    CHECK_EQ(judged(first, second, "11:00:00 sum=8 in  0.31 s\n"), OUTPUT_DIFFERS);
    CHECK_EQ(judged(first, second, "11:00:00 sum=7 in  0.31 s oops\n"), OUTPUT_DIFFERS);
    CHECK_EQ(judged(first, second, ""), OUTPUT_DIFFERS);
    CHECK_EQ(judged("{\"t\":1,\"n\":5}", "{\"t\":2,\"n\":5}", "{\"t\":3,\"n\":5}"), OUTPUT_VARIES);
    CHECK_EQ(judged("{\"t\":1,\"n\":5}", "{\"t\":2,\"n\":5}", "{\"t\":3,\"n\":6}"), OUTPUT_DIFFERS);
    CHECK_EQ(judged("t 1\n", "t 2\n", "t\n"), OUTPUT_DIFFERS);
    CHECK_EQ(judged("dots .\n", "dots . .\n", "dots . . .\n"), OUTPUT_VARIES);
    CHECK_EQ(judged("1\n", "2\n", "3\n"), OUTPUT_UNCHECKED);
}

TEST(timings_are_free_only_on_a_line_that_varies)
{
    const char *first = "[9:00:01] 0.11u 00:00:00.10, 3 ms, 7 steps\n";
    const char *second = "[9:00:02] 0.11u 00:00:00.10, 3 ms, 7 steps\n";
    CHECK_EQ(judged(first, second, "[9:00:03] 0.09u 00:00:00.09, 2 ms, 7 steps\n"), OUTPUT_VARIES);
    CHECK_EQ(judged(first, second, "[9:00:03] 0.09u 00:00:00.09, 2 ms, 8 steps\n"), OUTPUT_DIFFERS);
    CHECK_EQ(judged(first, second, "[9:00:03] 0.09u 00:00:00.09, nan ms, 7 steps\n"),
             OUTPUT_DIFFERS);
    CHECK_EQ(judged("period 3 s\n", "period 3 s\n", "period 4 s\n"), OUTPUT_DIFFERS);
}

TEST(shuffled_lines_are_still_checked)
{
    const char *first = "row 1\nrow 2\nrow 3\n", *second = "row 2\nrow 1\nrow 3\n";
    CHECK_EQ(judged(first, second, "row 3\nrow 2\nrow 1\n"), OUTPUT_VARIES);
    CHECK_EQ(judged(first, second, "row 1\nrow 1\nrow 3\n"), OUTPUT_DIFFERS);
    CHECK_EQ(judged("a\nb\nt 1\n", "b\na\nt 2\n", "t 3\nb\na\n"), OUTPUT_VARIES);
}

TEST(output_of_varying_length_is_checked_at_both_ends)
{
    const char *first = "go\ntick\ntick\nsum 7\n", *second = "go\ntick\ntick\ntick\nsum 7\n";
    CHECK_EQ(judged(first, second, "go\ntick\nsum 7\n"), OUTPUT_PARTLY);
    CHECK_EQ(judged(first, second, "go\ntick\nsum 8\n"), OUTPUT_DIFFERS);
    CHECK_EQ(judged(first, second, "tick\nsum 7\n"), OUTPUT_DIFFERS);
    CHECK_EQ(judged(first, second, ""), OUTPUT_DIFFERS);
    CHECK_EQ(judged("", "a\n", "b\nc\n"), OUTPUT_UNCHECKED);
    /* A timing on the last line must not hide a wrong result above it. */
    first = "1%\nsum 7\ntook 1.1\n", second = "2%\n9%\nsum 7\ntook 1.2\n";
    CHECK_EQ(judged(first, second, "5%\nsum 7\ntook 0.1\n"), OUTPUT_PARTLY);
    CHECK_EQ(judged(first, second, "5%\nsum 8\ntook 0.1\n"), OUTPUT_DIFFERS);
}

TEST(a_result_between_progress_lines_is_checked)
{
    const char *first = "3%\n41%\nsum 7\n88%\n", *second = "5%\nsum 7\n61%\n70%\n93%\n";
    CHECK_EQ(judged(first, second, "9%\nsum 7\n99%\n"), OUTPUT_PARTLY);
    CHECK_EQ(judged(first, second, "9%\nsum 8\n99%\n"), OUTPUT_DIFFERS);
    CHECK_EQ(judged(first, second, "9%\nsum nan\n99%\n"), OUTPUT_DIFFERS);
    CHECK_EQ(judged(first, second, "9%\n99%\n"), OUTPUT_DIFFERS);
    /* Even where the runs happen to be equally long. */
    second = "5%\nsum 7\n61%\n93%\n";
    CHECK_EQ(judged(first, second, "9%\n19%\n29%\nsum 7\n"), OUTPUT_VARIES);
    CHECK_EQ(judged(first, second, "9%\n19%\nsum 8\n29%\n"), OUTPUT_DIFFERS);
    /* And within a line. */
    CHECK_EQ(judged("1%\rsum 7\r2%\n", "3%\r4%\rsum 7\r5%\n", "6%\rsum 8\r7%\n"), OUTPUT_DIFFERS);
    CHECK_EQ(judged("go . . sum 7\n", "go . . . sum 7\n", "go . . . . sum 7\n"), OUTPUT_VARIES);
    CHECK_EQ(judged("go . . sum 7\n", "go . . . sum 7\n", "go . . . . sum 8\n"), OUTPUT_DIFFERS);
}

static bool near(double got, double want)
{
    return fabs(got / want - 1) < 2e-3;
}

/* The ratios are 2, 4, 8, 4 and 4: in powers of two, a mean of 2 and a standard error of the root
 * of 0.1. Student's t for four degrees of freedom is 2.776. */
TEST(the_interval_is_students)
{
    struct speed_up gain = speed_up((double[]){2, 8, 8, 4, 12}, (double[]){1, 2, 1, 1, 3}, 5);
    CHECK(near(gain.ratio, 4));
    CHECK(near(gain.low, exp2(2 - 2.776 * sqrt(0.1))));
    CHECK(near(gain.high, exp2(2 + 2.776 * sqrt(0.1))));
    CHECK(!gain.noise);
}

TEST(scatter_is_noise_and_drift_is_not)
{
    CHECK(speed_up((double[]){1.3, 0.9, 1.2}, (double[]){1, 1.1, 1}, 3).noise);
    CHECK(speed_up((double[]){1, 1}, (double[]){1, 1}, 2).noise);
    struct speed_up loss = speed_up((double[]){1, 2, 3}, (double[]){1.1, 2.21, 3.29}, 3);
    CHECK(!loss.noise && loss.high < 1);
}
