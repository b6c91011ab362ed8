/* Finding, starting and ending a tool. */
#include "omp/ompt/tool.h"

#include "libfj/base/fail.h"
#include "omp/initial.h"
#include "omp/observe/notify.h"
#include "omp/routines.h"
#include "omp/settings/settings.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Not dlsym, which would make every process's first region wait for the loader's lock. */
#pragma weak ompt_start_tool

enum { OPENMP_VERSION = 202111, NO_TOOL = -2, NO_CALLBACK = -1 };

_Atomic bool fjomp_tool_has_declined;
_Atomic ompt_callback_t fjomp_callbacks[FJOMP_CALLBACKS];

static ompt_start_tool_result_t *found;
static _Atomic(ompt_start_tool_result_t *) active;
static FILE *search_log;

/* Scripts match what OMP_TOOL_VERBOSE_INIT prints, so the lines have libomp's form. */
static __attribute__((format(printf, 1, 2))) void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (search_log)
        vfprintf(search_log, format, arguments);
    va_end(arguments);
}

static void open_log(const char *setting)
{
    if (!setting || strcasecmp(setting, "disabled") == 0)
        return;
    search_log = strcasecmp(setting, "stdout") == 0   ? stdout
                 : strcasecmp(setting, "stderr") == 0 ? stderr
                                                      : fopen(setting, "we");
    if (!search_log)
        fj_warn("OMP_TOOL_VERBOSE_INIT: cannot write %s: %s", setting, strerror(errno));
}

static ompt_start_tool_result_t *ask(__typeof__(ompt_start_tool) *start)
{
    return start ? start(OPENMP_VERSION, "libfj " PACKAGE_VERSION) : NULL;
}

/* A library that declines stays loaded, as it may have left handlers behind. */
static ompt_start_tool_result_t *try_library(const char *path, bool *answered)
{
    note("Opening %s... ", path);
    void *library = dlopen(path, RTLD_LAZY), *start = NULL;
    if (library) {
        note("Success.\nSearching for ompt_start_tool in %s... ", path);
        start = dlsym(library, "ompt_start_tool");
    }
    if (!start) {
        note("Failed: %s\n", dlerror());
        return NULL;
    }
    *answered = true;
    ompt_start_tool_result_t *tool = ask(start);
    note(tool ? "Success.\n" : "Found but not using the OMPT interface.\nContinuing search...\n");
    return tool;
}

static ompt_start_tool_result_t *search(const char *libraries)
{
    note("Search for OMP tool in current address space... ");
    ompt_start_tool_result_t *tool = ask(ompt_start_tool);
    note(tool ? "Success.\n" : "Failed.\n");
    if (tool)
        return tool;
    if (libraries) {
        bool answered = false;
        note("Searching tool libraries...\nOMP_TOOL_LIBRARIES = %s\n", libraries);
        char *rest = strdupa(libraries);
        for (char *path; !tool && (path = strsep(&rest, ":")) != NULL;)
            tool = *path ? try_library(path, &answered) : NULL;
        if (!answered)
            fj_warn("OMP_TOOL_LIBRARIES names no tool that can be loaded; "
                    "OMP_TOOL_VERBOSE_INIT=stderr says why");
    } else {
        note("No OMP_TOOL_LIBRARIES defined.\n");
    }
    if (!tool)
        note("...searching tool libraries failed.\n");
    return tool;
}

bool fjomp_tool_is_likely(void)
{
    return ompt_start_tool || getenv("OMP_TOOL_LIBRARIES");
}

bool fjomp_tool_find(void)
{
    const struct fjomp_settings *settings = fjomp_settings();
    open_log(settings->tool_log);
    note("----- START LOGGING OF TOOL REGISTRATION -----\n");
    if (settings->tool_enabled)
        found = search(settings->tool_libraries);
    else
        note("OMP_TOOL is disabled.\n");
    note(found ? "Tool was started and is using the OMPT interface.\n" : "No OMP tool loaded.\n");
    note("----- END LOGGING OF TOOL REGISTRATION -----\n");
    if (search_log && search_log != stdout && search_log != stderr)
        fclose(search_log);
    return found;
}

static void forget_callbacks(void)
{
    for (size_t i = 0; i < FJOMP_CALLBACKS; i++)
        fj_store(&fjomp_callbacks[i], NULL, relaxed);
}

/* An exit handler, unlike a destructor, runs while the tool's own static objects still live. */
void fjomp_tool_initialize(void)
{
    if (!found)
        return;
    if (found->initialize(fjomp_tool_lookup, 0, &found->tool_data)) {
        fj_store(&active, found, release);
        atexit(fjomp_tool_finalize);
    } else {
        fj_store(&fjomp_tool_has_declined, true, relaxed);
        forget_callbacks();
    }
}

/* The caller's records stay, for the other listeners. */
static void end_calling_thread(void)
{
    FJOMP_RECEIVE(thread, false);
    if (thread->running && thread->running->region->kind == FJOMP_THREAD_REGION &&
        !thread->running->is_explicit) {
        fjomp_work_close(thread);
        fjomp_tool_listener.task_end(thread);
        fjomp_tool_listener.thread_end(thread);
    }
}

void fjomp_tool_finalize(void)
{
    ompt_start_tool_result_t *tool = fj_swap(&active, NULL, acquire);
    if (!tool)
        return;
    if (fjomp_thread_record() && fjomp_thread_record()->running) {
        fjomp_release_threads();
        end_calling_thread();
    }
    forget_callbacks();
    if (tool->finalize)
        tool->finalize(&tool->tool_data);
}

int fjomp_tool_control(int command, int modifier, void *argument)
{
    fjomp_listeners_start();
    if (!fj_load(&active, acquire))
        return NO_TOOL;
    FJOMP_RECEIVE(thread, true) NO_TOOL;
    ompt_callback_control_tool_t control = (ompt_callback_control_tool_t)fj_load(
        &fjomp_callbacks[ompt_callback_control_tool], acquire);
    return control ? control((uint64_t)command, (uint64_t)modifier, argument, thread->call.address)
                   : NO_CALLBACK;
}

int omp_control_tool(int command, int modifier, void *argument)
{
    FJOMP_ENTRY();
    return fjomp_tool_control(command, modifier, argument);
}
