cmake_minimum_required(VERSION 3.16)
project(consumer C)

find_package(pcz 1.0 REQUIRED)
add_executable(consumer main.c)
target_link_libraries(consumer pcz::pcz)
