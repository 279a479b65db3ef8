#include "pool/message.h"

#include "base/descriptor.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

union descriptors {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(struct files))];
};

/* The first byte of a message has a bit for each file that travels with it. */
bool message_send(int socket, const void *message, size_t size, struct files files)
{
    union descriptors control = { .space = { 0 } };
    uint8_t present = 0;
    size_t used = 0;
    for (int i = 0; i < FILE_COUNT; i++) {
        if (files.of[i] >= 0) {
            present |= 1 << i;
            memcpy(CMSG_DATA(&control.header) + used, &files.of[i], sizeof(int));
            used += sizeof(int);
        }
    }
    control.header.cmsg_len = CMSG_LEN(used);
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    struct iovec runs[] = { { &present, 1 }, { (void *)message, size } };
    struct msghdr envelope = { .msg_iov = runs,
                               .msg_iovlen = COUNT_OF(runs),
                               .msg_control = &control,
                               .msg_controllen = used ? CMSG_SPACE(used) : 0 };
    return TEMP_FAILURE_RETRY(sendmsg(socket, &envelope, MSG_NOSIGNAL)) == (ssize_t)size + 1;
}

bool message_receive(int socket, void *message, size_t size, struct files *files)
{
    union descriptors control = { .space = { 0 } };
    uint8_t present = 0;
    struct iovec runs[] = { { &present, 1 }, { message, size } };
    struct msghdr envelope = { .msg_iov = runs,
                               .msg_iovlen = COUNT_OF(runs),
                               .msg_control = &control,
                               .msg_controllen = sizeof control };
    ssize_t got = TEMP_FAILURE_RETRY(recvmsg(socket, &envelope, MSG_CMSG_CLOEXEC));
    *files = NO_FILES;
    size_t used = 0;
    for (int i = 0; i < FILE_COUNT; i++) {
        if (present & 1 << i && CMSG_LEN(used) < control.header.cmsg_len) {
            memcpy(&files->of[i], CMSG_DATA(&control.header) + used, sizeof(int));
            used += sizeof(int);
        }
    }
    if (got == (ssize_t)size + 1)
        return true;
    files_close(files);
    return false;
}

void files_close(struct files *files)
{
    for (int i = 0; i < FILE_COUNT; i++)
        descriptor_close(&files->of[i]);
}
