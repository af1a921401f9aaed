# Run by same-bits.test.js, which feeds it the scene. It links the library as C users get it.
add_executable(golden_replay replay.c)
target_link_libraries(golden_replay PRIVATE cairn)
