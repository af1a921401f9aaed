// Where an idle worker sleeps. A signal sent before the wait is kept.
#pragma once

#include "base/memory.h"

#ifdef __EMSCRIPTEN__
#include <stdatomic.h>

typedef struct Parking {
    _Atomic int signalled;
} Parking;

INLINE void parking_init(Parking* parking) {
    atomic_store(&parking->signalled, 0);
}

INLINE void parking_wait(Parking* parking) {
    while (atomic_exchange(&parking->signalled, 0) == 0) {
        __builtin_wasm_memory_atomic_wait32((int*)&parking->signalled, 0, -1);
    }
}

INLINE void parking_signal(Parking* parking) {
    atomic_store(&parking->signalled, 1);
    __builtin_wasm_memory_atomic_notify((int*)&parking->signalled, 1);
}
#else
#include <pthread.h>

typedef struct Parking {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
    bool signalled;
} Parking;

INLINE void parking_init(Parking* parking) {
    *parking = (Parking){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false};
}

INLINE void parking_wait(Parking* parking) {
    pthread_mutex_lock(&parking->mutex);
    while (!parking->signalled) pthread_cond_wait(&parking->condition, &parking->mutex);
    parking->signalled = false;
    pthread_mutex_unlock(&parking->mutex);
}

INLINE void parking_signal(Parking* parking) {
    pthread_mutex_lock(&parking->mutex);
    parking->signalled = true;
    pthread_mutex_unlock(&parking->mutex);
    pthread_cond_signal(&parking->condition);
}
#endif
