/* libomp deals its places out to threads as they come, whatever their teams. So the teams of
 * several application threads, and under KMP_AFFINITY nested ones too, do not crowd into the first
 * few. The place that a thread was dealt is its home. */
#ifndef FJOMP_SETTINGS_HOMES_H
#define FJOMP_SETTINGS_HOMES_H

/* For a thread that the caller is about to create: the first of the places with the fewest
 * residents. The caller gets its own before that. It is -1 if places are not dealt out. */
int fjomp_claim_home(void);
void fjomp_release_home(int place);

/* The calling thread's, which it claims if it has none. */
int fjomp_own_home(void);

/* In a child of fork(), only the caller is left. */
void fjomp_forget_other_homes(void);

#endif
