include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS oplens)
configure_file(cmake/oplensConfig.cmake cmake/oplensConfig.cmake COPYONLY)
write_basic_package_version_file(cmake/oplensConfigVersion.cmake COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cmake/
        DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/oplens)
install(FILES ${PROJECT_SOURCE_DIR}/docs/oplens.schema.json
        DESTINATION ${CMAKE_INSTALL_DATADIR}/oplens)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
        DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The binary prints its own completions, so they are made as it is installed.
function(install_completions shell folder name)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${name})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:oplens>\" completions ${shell}
                                OUTPUT_FILE \"${script}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
endfunction()
install_completions(bash bash-completion/completions oplens)
install_completions(zsh zsh/vendor-completions _oplens)
install_completions(fish fish/vendor_completions.d oplens.fish)

# The notices of the libraries inside the binary, from the very packages that were linked.
set(notices ${PROJECT_BINARY_DIR}/NOTICES.txt)
file(READ NOTICES.txt text)
file(WRITE ${notices} "${text}")
string(REGEX MATCH "^[0-9]+" llvm_major ${llvm_version})
foreach(file IN ITEMS doc/llvm-${llvm_major}-dev/copyright doc/libyaml-cpp-dev/copyright
                      doc/nlohmann-json3-dev/copyright doc/libc6/copyright doc/libstdc++6/copyright
                      common-licenses/Apache-2.0 common-licenses/LGPL-2.1 common-licenses/GPL-3)
  if(EXISTS /usr/share/${file})
    file(READ /usr/share/${file} text)
    file(APPEND ${notices} "\n======== ${file} ========\n\n${text}")
  else()
    message(STATUS "No /usr/share/${file}: add that notice yourself if you pass the binary on")
  endif()
endforeach()
install(FILES ${notices} DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME oplens-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The oplens maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "A linter, formatter, language server and reference executor for\nLinalg op specs and textual IR, in one self-contained binary.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
if(NOT OPLENS_STATIC)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
