/* What the pool and a worker say to each other. Every command gets one report. Private to pool/. */
#pragma once

#include "pool/pool.h"

/* The worker's end of its socket. */
enum { WORKER_SOCKET = 3 };

/* The exit status of a worker that could not go on for lack of memory. */
enum { WORKER_OUT_OF_MEMORY = 12 };

enum step {
    STEP_NONE,
    STEP_START, /* the first command; brings the configuration */
    STEP_STILL, /* a whole render, apart from the one that the worker holds; may come during a pause */
    STEP_FIT,
    STEP_PLAN,
    STEP_AHEAD, /* draw a frame while another worker plans */
    STEP_PIECE,
    STEP_JOIN,
    STEP_RELAY, /* draw a frame into its slot; may come during a pause of the same pass's join */
    STEP_REST,  /* drop the render in hand; also shows that the worker is alive */
    STEP_GO_ON, /* ends a pause */
    STEP_STOP,  /* ends a pause, and cancels the step */
};

/* The memory files of a render; -1 for each that is absent. */
enum { FILE_ORDER, FILE_FIT, FILE_PLAN, FILE_SLOTS, FILE_PIECES, FILE_RESULT, FILE_COUNT };

struct files {
    int of[FILE_COUNT];
};

#define NO_FILES ((struct files){ { -1, -1, -1, -1, -1, -1 } })

struct command {
    enum step step;
    /* Names one pass of one render. A worker keeps what it has baked while this stays the same. */
    uint64_t pass;
    int frame; /* or piece */
    int span;  /* the most to do from there on, and at least one is done; negative to go backwards */
    int slot_count;
    bool relayed; /* for STEP_GO_ON: the frame that the pause came before is in its slot */
    struct attempt attempt;
    struct pool_config config;
};

enum outcome {
    OUTCOME_DONE,
    OUTCOME_FAILED,
    OUTCOME_PAUSED,    /* in the middle of a fit, a plan or a join, between two frames */
    OUTCOME_NOT_STILL, /* the source turned out to be animated */
};

struct report {
    enum outcome outcome;
    struct error error;
    struct pause pause;
    struct pass_shape shape;
    int done; /* of the span */
    struct attempt attempt;
    struct join_outcome join;
    struct render_facts facts;
    double seconds[PHASE_COUNT];
    bool grown; /* the worker holds much more memory than it started with */
    char renderer[128];
};

/* The receiver gets its own copies of the files, and closes them. Both fail when the other side has gone. */
bool message_send(int socket, const void *message, size_t size, struct files files);
bool message_receive(int socket, void *message, size_t size, struct files *files);

void files_close(struct files *files);
