cmake_minimum_required(VERSION 3.16)
project(zone_voxel C)

find_package(pcz REQUIRED)

add_library(zone_voxel MODULE zone_voxel.c faces.c rays.c)
set_target_properties(zone_voxel PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
target_link_libraries(zone_voxel pcz::plugin m)
configure_file(zone_voxel.png . COPYONLY)
install(TARGETS zone_voxel DESTINATION ${pcz_PLUGIN_DIR})
install(FILES zone_voxel.png DESTINATION ${pcz_PLUGIN_DIR})

if(TARGET pcz::io)
  add_executable(dig dig.c)
  target_link_libraries(dig pcz::io)
endif()
