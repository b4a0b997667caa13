#pragma once

/* The structs behind cl_command_queue, cl_mem and cl_event. Declaring them here lets an application pass its
   own handles while clrecur's headers include no OpenCL header. */
struct _cl_command_queue;
struct _cl_mem;
struct _cl_event;
