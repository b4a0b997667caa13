add_executable(clrecur-bench recurrence.cpp)
clrecur_target_defaults(clrecur-bench)
target_link_libraries(clrecur-bench PRIVATE clrecur Boost::program_options fmt::fmt)
