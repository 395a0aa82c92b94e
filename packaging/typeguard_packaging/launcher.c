/* The macOS bundle's executable. Permissions belong to a program's own image and are inherited by its children, so a
   script, or an exec, would leave Python to ask under its own name. This stays as the parent of Resources/launch. */

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

extern char **environ;
static pid_t child;

static void pass_on(int signal_number) {
    if (child > 0) kill(child, signal_number);
}

int main(int argc, char **argv) {
    char script[PATH_MAX];
    int status;
    (void)argc;
    snprintf(script, sizeof script, "%s/../Resources/launch", dirname(argv[0]));
    argv[0] = script;
    signal(SIGTERM, pass_on);
    signal(SIGINT, pass_on);
    signal(SIGHUP, pass_on);
    if (posix_spawn(&child, script, NULL, NULL, argv, environ)) return 127;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) return 127;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
