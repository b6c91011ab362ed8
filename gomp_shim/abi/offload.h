/* What GCC calls for target, teams and interop constructs. Part of gomp_shim/abi.h. */
#ifndef GOMP_SHIM_ABI_OFFLOAD_H
#define GOMP_SHIM_ABI_OFFLOAD_H

#include "libfj/base/base.h"

/* ADDRESSES, SIZES and KINDS describe COUNT mapped variables. */
void GOMP_target_ext(int device, void (*fn)(void *), size_t count, void **addresses, size_t *sizes,
                     unsigned short *kinds, unsigned flags, void **depend, void **arguments);
void GOMP_target_data_ext(int device, size_t count, void **addresses, size_t *sizes,
                          unsigned short *kinds);
void GOMP_target_end_data(void);
void GOMP_target_update_ext(int device, size_t count, void **addresses, size_t *sizes,
                            unsigned short *kinds, unsigned flags, void **depend);
void GOMP_target_enter_exit_data(int device, size_t count, void **addresses, size_t *sizes,
                                 unsigned short *kinds, unsigned flags, void **depend);
void *GOMP_target_map_indirect_ptr(void *function);

/* GCC 4.9 and 5 call these. */
void GOMP_target(int device, void (*fn)(void *), const void *table, size_t count, void **addresses,
                 size_t *sizes, unsigned char *kinds);
void GOMP_target_data(int device, const void *table, size_t count, void **addresses, size_t *sizes,
                      unsigned char *kinds);
void GOMP_target_update(int device, const void *table, size_t count, void **addresses,
                        size_t *sizes, unsigned char *kinds);

/* A count or limit of 0 stands for a missing clause. */
void GOMP_teams(unsigned teams, unsigned thread_limit);
bool GOMP_teams4(unsigned fewest_teams, unsigned most_teams, unsigned thread_limit, bool first);
void GOMP_teams_reg(void (*fn)(void *), void *data, unsigned teams, unsigned thread_limit,
                    unsigned flags);

struct interop_obj_t;
void GOMP_interop(int device, int init_count, struct interop_obj_t ***init, const int *types,
                  const char **preferences, int use_count, struct interop_obj_t **use,
                  int destroy_count, struct interop_obj_t ***destroy, unsigned flags,
                  void **depend);

/* A binary that holds code for a device calls these from its constructor and destructor. */
void GOMP_offload_register(const void *table, int device_type, const void *image);
void GOMP_offload_unregister(const void *table, int device_type, const void *image);
void GOMP_offload_register_ver(unsigned version, const void *table, int device_type,
                               const void *image);
void GOMP_offload_unregister_ver(unsigned version, const void *table, int device_type,
                                 const void *image);

#endif
