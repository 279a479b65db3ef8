#include "fetch/endpoint.h"

#include <curl/curl.h>
#include <string.h>

bool endpoint_parse(struct arena *arena, const char *url, struct endpoint *endpoint)
{
    const struct {
        CURLUPart part;
        const char **field;
    } parts[] = {
        { CURLUPART_SCHEME, &endpoint->scheme },     { CURLUPART_USER, &endpoint->user },
        { CURLUPART_PASSWORD, &endpoint->password }, { CURLUPART_HOST, &endpoint->host },
        { CURLUPART_PORT, &endpoint->port },         { CURLUPART_PATH, &endpoint->path },
    };
    CURLU *parsed = arena_require(curl_url());
    bool valid = curl_url_set(parsed, CURLUPART_URL, url, CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK;
    for (int i = 0; i < COUNT_OF(parts); i++) {
        char *text = NULL;
        curl_url_get(parsed, parts[i].part, &text, CURLU_URLDECODE);
        *parts[i].field = arena_printf(arena, "%s", text ? text : "");
        curl_free(text);
    }
    curl_url_cleanup(parsed);
    if (*endpoint->host == '[')
        endpoint->host = arena_text(arena, endpoint->host + 1, strcspn(endpoint->host + 1, "]"));
    return valid;
}
