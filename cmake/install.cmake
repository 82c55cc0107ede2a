# What `cmake --install` lays out for the C library. The tree can be moved afterwards.
if(CULVERT_PACKAGES)
  # The archive is laid out the same on whichever distribution it is made.
  set(CMAKE_INSTALL_LIBDIR lib)
  set(CMAKE_INSTALL_MESSAGE NEVER)
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/culvert)
install(TARGETS culvert EXPORT culvert INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY capi/include/culvert TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT culvert NAMESPACE culvert:: FILE culvertConfig.cmake DESTINATION ${config_folder})

# The API only grows, so any later version serves.
write_basic_package_version_file(culvertConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/culvertConfigVersion.cmake DESTINATION ${config_folder})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/culvert.pc.in culvert.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/culvert.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
