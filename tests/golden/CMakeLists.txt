# Run by same-bits.test.js, which feeds it the scenes. It links the library as C users get it.
file(GLOB replay_sources CONFIGURE_DEPENDS native/*.c)
add_executable(golden_replay ${replay_sources})
target_link_libraries(golden_replay PRIVATE cairn)
