#include "fetch/transfer.h"

#include "base/clock.h"
#include "fetch/address.h"

#include <curl/curl.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

enum {
    MOST_IDLE_LINES = 8,
    CONNECTIONS_PER_LINE = 4,
    READ_BYTES = 128 << 10,
    /* An unwanted body is read this far, to keep the connection; a longer one is cut off. */
    MOST_DROPPED_BYTES = 64 << 10,
    MOST_HEADER_BYTES = 64 << 10,
};

/* Carries one transfer at a time, and remembers connections, names and TLS sessions between them. */
struct line {
    CURL *easy;
    CURLM *multi;
};

struct idle_lines {
    struct line lines[MOST_IDLE_LINES];
    int count;
};

struct transfer_client {
    const struct allowlist *allowlist;
    pthread_mutex_t lock;
    /* A reused connection is not checked again, so one made to a private address must never serve
     * REACH_PUBLIC. */
    struct idle_lines idle[REACH_COUNT];
};

struct transfer {
    const struct transfer_request *request;
    struct line line;
    enum reach reach;
    int addresses_refused, addresses_tried;
    size_t header_bytes, dropped_bytes;
    bool failed; /* in a callback, which has set the error */
    struct error *error;
};

static void line_close(struct line line)
{
    curl_easy_cleanup(line.easy);
    curl_multi_cleanup(line.multi);
}

static struct line line_open(void)
{
    /* First, because it does libcurl's global set-up, under a lock. */
    CURL *easy = arena_require(curl_easy_init());
    CURLM *multi = arena_require(curl_multi_init());
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)CONNECTIONS_PER_LINE);
    return (struct line){ easy, multi };
}

static struct line line_take(struct transfer_client *client, enum reach reach)
{
    struct idle_lines *idle = &client->idle[reach];
    pthread_mutex_lock(&client->lock);
    struct line line = idle->count ? idle->lines[--idle->count] : (struct line){ 0 };
    pthread_mutex_unlock(&client->lock);
    return line.easy ? line : line_open();
}

static void line_give_back(struct transfer_client *client, enum reach reach, struct line line)
{
    curl_easy_reset(line.easy);
    struct idle_lines *idle = &client->idle[reach];
    pthread_mutex_lock(&client->lock);
    bool kept = idle->count < MOST_IDLE_LINES;
    if (kept)
        idle->lines[idle->count++] = line;
    pthread_mutex_unlock(&client->lock);
    if (!kept)
        line_close(line);
}

static void close_idle_lines(void *client)
{
    struct idle_lines *idle = ((struct transfer_client *)client)->idle;
    for (int reach = 0; reach < REACH_COUNT; reach++)
        for (int i = 0; i < idle[reach].count; i++)
            line_close(idle[reach].lines[i]);
}

struct transfer_client *transfer_client_new(struct arena *arena, const struct allowlist *allowlist)
{
    struct transfer_client *client = ARENA_NEW(arena, struct transfer_client);
    *client = (struct transfer_client){ .allowlist = allowlist, .lock = PTHREAD_MUTEX_INITIALIZER };
    arena_defer(arena, close_idle_lines, client);
    return client;
}

/* Sees the very address that will be connected to, so a name cannot change its answer after the check. */
static curl_socket_t open_checked_socket(void *context, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)purpose;
    struct transfer *transfer = context;
    if (transfer->reach == REACH_PUBLIC && !address_is_public(&address->addr)) {
        transfer->addresses_refused++;
        return CURL_SOCKET_BAD;
    }
    transfer->addresses_tried++;
    return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

static long status_of(const struct transfer *transfer)
{
    long status = 0;
    curl_easy_getinfo(transfer->line.easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static bool wants_body(const struct transfer *transfer)
{
    return transfer->request->receive && transfer_status_is_success(status_of(transfer));
}

static bool deliver(struct transfer *transfer, struct bytes piece)
{
    curl_off_t declared = 0;
    curl_easy_getinfo(transfer->line.easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &declared);
    const struct transfer_request *request = transfer->request;
    transfer->failed =
        !request->receive(request->context, piece, (size_t)GREATER(declared, 0), transfer->error);
    return !transfer->failed;
}

static size_t on_body(char *data, size_t one, size_t size, void *context)
{
    (void)one;
    struct transfer *transfer = context;
    bool go_on = wants_body(transfer) ? deliver(transfer, (struct bytes){ (const uint8_t *)data, size })
                                      : (transfer->dropped_bytes += size) <= MOST_DROPPED_BYTES;
    return go_on ? size : CURL_WRITEFUNC_ERROR;
}

static size_t on_header(char *data, size_t one, size_t size, void *context)
{
    (void)data, (void)one;
    struct transfer *transfer = context;
    if ((transfer->header_bytes += size) <= MOST_HEADER_BYTES)
        return size;
    transfer->failed = true;
    error_record(transfer->error, ERROR_FETCH_FAILED, "", "%s sent more than %d bytes of headers.",
                 transfer->request->url->shown, MOST_HEADER_BYTES);
    return CURL_WRITEFUNC_ERROR;
}

static void set_connection_options(struct transfer *transfer)
{
    CURL *easy = transfer->line.easy;
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_PROXY, ""); /* a proxy would connect where the check cannot see */
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_checked_socket);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT,
                     1L); /* leaves a stuck name lookup to finish on its own thread */
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, (long)READ_BYTES);
    curl_easy_setopt(easy, CURLOPT_CAPATH,
                     NULL); /* with a folder, the bundle is parsed for each connection */
    const char *bundle = getenv("SSL_CERT_FILE");
    if (bundle && *bundle)
        curl_easy_setopt(easy, CURLOPT_CAINFO, bundle);
}

static void free_header_lines(void *lines)
{
    curl_slist_free_all(lines);
}

static void set_request_options(struct transfer *transfer, struct arena *arena)
{
    CURL *easy = transfer->line.easy;
    const struct transfer_request *request = transfer->request;
    struct curl_slist *lines = arena_require(curl_slist_append(NULL, "Expect:"));
    arena_defer(arena, free_header_lines, lines);
    for (const char *const *header = request->headers; header && *header; header++)
        arena_require(curl_slist_append(lines, *header));

    curl_easy_setopt(easy, CURLOPT_URL, request->url->whole);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, lines);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "fxd/" FXD_VERSION);
    /* Pictures are compressed already. What an origin compresses regardless is still decoded. */
    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "identity");
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    if (request->body) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body->size);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS,
                         request->body->size ? (const char *)request->body->data : "");
    }
}

static bool may_go_on(struct transfer *transfer)
{
    const struct transfer_request *request = transfer->request;
    if (request->patience && !patience_holds(request->patience, 0, transfer->error))
        return false;
    if (clock_now() >= request->deadline)
        return error_set(transfer->error, ERROR_FETCH_TIMEOUT, "%s did not answer in time.",
                         request->url->shown);
    /* The declared length may be reason enough to stop, before any of the body has come. */
    return !wants_body(transfer) || deliver(transfer, (struct bytes){ 0 });
}

static bool wait_for_result(struct transfer *transfer, CURLcode *result)
{
    CURLM *multi = transfer->line.multi;
    while (may_go_on(transfer)) {
        int running, queued;
        CURLMcode code = curl_multi_perform(multi, &running);
        const CURLMsg *message = curl_multi_info_read(multi, &queued);
        if (message) {
            *result = message->data.result;
            return !transfer->failed;
        }
        if (code == CURLM_OK)
            code = curl_multi_poll(multi, NULL, 0, (int)lround(PATIENCE_INTERVAL * 1000), NULL);
        if (code != CURLM_OK)
            return error_set(transfer->error, ERROR_FETCH_FAILED, "%s cannot be waited for: %s.",
                             transfer->request->url->shown, curl_multi_strerror(code));
    }
    return false;
}

/* libcurl's fixed texts only: its detailed ones may quote the URL. */
static const char *describe_failure(CURLcode result)
{
    switch (result) {
    case CURLE_PEER_FAILED_VERIFICATION:
        return "Its certificate is untrusted, expired or for another name (SSL_CERT_FILE names the trusted "
               "ones)";
    case CURLE_PARTIAL_FILE:
        return "The reply was cut short";
    case CURLE_UNSUPPORTED_PROTOCOL:
        return "The reply is not HTTP";
    default:
        return curl_easy_strerror(result);
    }
}

static bool check_result(const struct transfer_client *client, const struct transfer *transfer,
                         CURLcode result)
{
    const struct url *url = transfer->request->url;
    if (result == CURLE_OK || transfer->dropped_bytes > MOST_DROPPED_BYTES)
        return true;
    if (transfer->addresses_refused && !transfer->addresses_tried)
        return allowlist_refuse_private(client->allowlist, url, transfer->error);
    return error_set(transfer->error, ERROR_FETCH_FAILED, "The request to %s failed. %s.", url->shown,
                     describe_failure(result));
}

static struct transfer_reply copy_reply(struct arena *arena, const struct transfer *transfer)
{
    struct transfer_reply reply = { .status = (int)status_of(transfer) };
    const struct transfer_header **end = &reply.headers;
    for (struct curl_header *sent = NULL;
         (sent = curl_easy_nextheader(transfer->line.easy, CURLH_HEADER, -1, sent));) {
        struct transfer_header *header = ARENA_NEW(arena, struct transfer_header);
        header->name = arena_printf(arena, "%s", sent->name);
        header->value = arena_printf(arena, "%s", sent->value);
        *end = header;
        end = &header->next;
    }
    return reply;
}

bool transfer_run(struct transfer_client *client, struct arena *arena, const struct transfer_request *request,
                  struct transfer_reply *reply, struct error *error)
{
    struct transfer transfer = { .request = request, .error = error };
    if (!allowlist_admits(client->allowlist, request->url, &transfer.reach, error))
        return false;
    transfer.line = line_take(client, transfer.reach);
    set_connection_options(&transfer);
    set_request_options(&transfer, arena);
    curl_multi_add_handle(transfer.line.multi, transfer.line.easy);
    CURLcode result = CURLE_OK;
    bool ok = wait_for_result(&transfer, &result) && check_result(client, &transfer, result);
    if (ok)
        *reply = copy_reply(arena, &transfer);
    curl_multi_remove_handle(transfer.line.multi, transfer.line.easy);
    line_give_back(client, transfer.reach, transfer.line);
    return ok;
}

const char *transfer_reply_header(struct arena *arena, const struct transfer_reply *reply, const char *name)
{
    struct buffer *values = buffer_new(arena);
    int count = 0;
    for (const struct transfer_header *header = reply->headers; header; header = header->next)
        if (strcasecmp(header->name, name) == 0)
            buffer_printf(values, "%s%s", count++ ? ", " : "", header->value);
    return count ? buffer_text(values) : NULL;
}
