/* A program made of scenes. It plays the one that its argument names, or else lists them all. */
#ifndef OBSERVE_SCENES_H
#define OBSERVE_SCENES_H

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct scene {
    const char *name, *expected;
    void (*play)(void);
    struct scene *next;
} * scenes;

/* What follows the name is listed beside it, for the test to read. */
#define SCENE(name, ...)                                            \
    static void name(void);                                         \
    __attribute__((constructor)) static void enrol_##name(void)     \
    {                                                               \
        static struct scene scene = {#name, #__VA_ARGS__, name, 0}; \
        scene.next = scenes;                                        \
        scenes = &scene;                                            \
    }                                                               \
    static void name(void)

#define ONE_OF_TEAM _Pragma("omp parallel") _Pragma("omp single")

#define EXPECT(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "wrong: %s\n", #condition), abort()))

int main(int count, char **arguments)
{
    for (const struct scene *scene = scenes; scene; scene = scene->next) {
        if (count == 1) {
            printf("%s %s\n", scene->name, scene->expected);
        } else if (strcmp(scene->name, arguments[1]) == 0) {
            scene->play();
            return 0;
        }
    }
    return count > 1;
}

#endif
