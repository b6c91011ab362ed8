/* Finds the files below a folder whose names match a pattern, with a task for each folder. It does
   not follow symbolic links, so a loop of them is harmless, and it goes on past unreadable folders.
   Usage: search [FOLDER PATTERN]. With no arguments it searches a tree of its own. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dirent.h>
#include <err.h>
#include <fj.h>
#include <fnmatch.h>
#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *pattern = "*.txt";
static bool prints_matches;
static atomic_int matches, unreadable;

static char *path_of(const char *folder, const char *name)
{
    char *path;
    if (asprintf(&path, "%s/%s", folder, name) < 0)
        err(2, "%s", folder);
    return path;
}

static bool is_folder(const struct dirent *entry, const char *path)
{
    struct stat status;
    return entry->d_type == DT_DIR ||
           (entry->d_type == DT_UNKNOWN && lstat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

/* Frees FOLDER. It is closed before any task starts, so depth costs no file descriptors. */
FJ_ACTION(search, char *, folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, NULL);
    if (count < 0) {
        warn("skipping %s", folder);
        unreadable++;
    }
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = path_of(folder, name);
        if (!is_folder(entries[i], path)) {
            if (fnmatch(pattern, name, 0) == 0 && ++matches && prints_matches)
                puts(path);
        } else if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            fj_spawn(search, strdup(path));
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    free(folder);
}

static int search_tree(const char *root)
{
    fj_group_begin(FJ_RUN_ALL);
    search(strdup(root));
    return fj_group_end();
}

/* Makes a folder with a match, a loop and three such folders in it. Returns the matches made. */
static int plant(const char *folder, int depth)
{
    static const char *const children[] = {"a", "b", "c"};
    FILE *file;
    if (mkdir(folder, 0700) || chdir(folder) || symlink("..", "loop") ||
        !(file = fopen("notes.txt", "w")) || fclose(file))
        err(2, "cannot make the sample tree");
    int planted = 1;
    for (int i = 0; i < 3 && depth > 0; i++)
        planted += plant(children[i], depth - 1);
    if (chdir(".."))
        err(2, "..");
    return planted;
}

static int uproot(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        pattern = argv[2];
        prints_matches = true;
        return search_tree(argv[1]) || unreadable;
    }
    if (argc != 1)
        errx(2, "usage: search [FOLDER PATTERN]");

    const char *temporary = getenv("TMPDIR");
    char *root = path_of(temporary && *temporary == '/' ? temporary : "/tmp", "search-XXXXXX");
    if (!mkdtemp(root) || chdir(root) || mkdir("locked", 0))
        err(2, "%s", root);
    int planted = plant("tree", 4), locked = access("locked", R_OK) != 0; /* not for root */
    bool wrong = search_tree(root) || matches != planted || unreadable != locked;
    printf("found %d of %d files, and skipped %d folder(s)\n", matches, planted, unreadable);
    wrong |= nftw(root, uproot, 8, FTW_DEPTH | FTW_PHYS) != 0;
    free(root);
    return wrong;
}
