/* fxd health: a probe for containers, which then need no curl. */
#include "base/clock.h"
#include "cli/commands.h"
#include "fetch/transfer.h"
#include "http/listener.h"

enum { PROBE_SECONDS = 3, STATUS_OK = 200 };

bool command_health(struct arena *arena, struct words words, struct error *error)
{
    const struct settings *settings = settings_read(arena, &words, error);
    if (!settings || !command_expect_no_more(words, error))
        return false;
    const char *server = listener_url(arena, settings->server.bind, settings->server.port);
    struct url url;
    struct transfer_request request = { .url = &url, .deadline = clock_now() + PROBE_SECONDS };
    struct transfer_reply reply;
    if (!url_parse(arena, NULL, arena_printf(arena, "%s/health", server), &url, error) ||
        !transfer_run(transfer_client_new(arena, allowlist_of_everything()), arena, &request, &reply, error))
        return error_set(error, ERROR_FETCH_FAILED, "No server answers at %s.", server);
    if (reply.status != STATUS_OK)
        return error_set(error, ERROR_FETCH_FAILED, "%s cannot render: /health answers %d.", server,
                         reply.status);
    return command_print("ok\n", error);
}
