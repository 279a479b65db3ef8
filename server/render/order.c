#include "render/order.h"

#include "base/memfile.h"

int order_pack(const struct order *order, struct error *error)
{
    struct bytes parts[2 + BINDING_MOST_PICTURES] = {
        BYTES_OF(order->limits),
        order->request,
    };
    for (int i = 0; i < BINDING_MOST_PICTURES; i++)
        parts[2 + i] = order->pictures[i];
    return memfile_of_parts(parts, COUNT_OF(parts), error);
}

struct order order_unpack(struct bytes packed)
{
    struct order order;
    order.limits = *(const struct render_limits *)memfile_next_part(&packed).data;
    order.request = memfile_next_part(&packed);
    for (int i = 0; i < BINDING_MOST_PICTURES; i++)
        order.pictures[i] = memfile_next_part(&packed);
    return order;
}
