#include "base/file.h"
#include "base/text.h"
#include "cli/commands.h"
#include "pool/worker.h"

#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

static const struct command {
    const char *name;
    bool (*run)(struct arena *arena, struct words words, struct error *error);
} commands[] = {
    { "serve", command_serve },   { "render", command_render }, { "sign", command_sign },
    { "health", command_health }, { "help", command_help },     { "describe", command_describe },
};

bool command_expect_no_more(struct words words, struct error *error)
{
    return words.count == 0 || error_set(error, ERROR_MALFORMED_REQUEST,
                                         "`%.60s` is not expected here. See `fxd help`.", words.list[0]);
}

bool command_print(const char *text, struct error *error)
{
    struct bytes bytes = bytes_of_text(text);
    return file_write("-", rope_of(&bytes), error);
}

/* Compiled shaders are machine code, so they are kept in a private folder or not at all. */
static void choose_shader_cache(struct arena *arena)
{
    if (getenv("MESA_SHADER_CACHE_DIR"))
        return;
    const char *base = file_xdg_folder(arena, "XDG_CACHE_HOME", ".cache");
    const char *folder = arena_printf(arena, "%s/fxd", base);
    mkdir(base, S_IRWXU);
    mkdir(folder, S_IRWXU);
    struct stat status;
    if (stat(folder, &status) == 0 && status.st_uid == geteuid() && access(folder, W_OK) == 0)
        setenv("MESA_SHADER_CACHE_DIR", folder, 1);
    else
        setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

static bool asks_for_help(const char *name, struct words words)
{
    bool asks = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    for (int i = 0; i < words.count; i++)
        asks |= asks_for_help(words.list[i], (struct words){ 0 });
    return asks;
}

static bool run(struct arena *arena, const char *name, struct words words, struct error *error)
{
    if (asks_for_help(name, words))
        return command_help(arena, (struct words){ 0 }, error);
    if (strcmp(name, "--version") == 0)
        return command_print("fxd " FXD_VERSION "\n", error);
    if (strcmp(name, "serve") == 0 || strcmp(name, "render") == 0)
        choose_shader_cache(arena);
    struct suggestion suggestion = { .typed = name };
    for (int i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return commands[i].run(arena, words, error);
        suggestion_offer(&suggestion, commands[i].name);
    }
    return error_set(error, ERROR_MALFORMED_REQUEST, "`%.60s` is not a command. Try `fxd %s`.", name,
                     suggestion.best ? suggestion.best : "help");
}

int main(int count, char **arguments)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    /* A write that cannot be made then fails with an error, instead of ending the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    const char *name = count > 1 ? arguments[1] : "help";
    if (strcmp(name, "worker") == 0)
        return worker_main();

    struct arena *arena = arena_new();
    struct error error = { 0 };
    bool ok = run(arena, name, (struct words){ arguments + LESSER(count, 2), GREATER(count - 2, 0) }, &error);
    arena_free(arena);
    if (ok)
        return EXIT_SUCCESS;
    bool names_its_field = error_kind(error.code)->status == 400 && *error.detail == '`';
    bool located = *error.pointer && !names_its_field;
    fprintf(stderr, "fxd: %s%s%s\n", located ? error.pointer + 1 : "", located ? ": " : "", error.detail);
    return error_kind(error.code)->status == 400 ? EXIT_USAGE : EXIT_FAILURE;
}
