// What sets the local methods apart. It goes in front of border.cl.

#if !defined(LOCAL_MEAN) && !defined(LOCAL_GAUSSIAN)
#define SPREAD
#endif

#if defined(LOCAL_NIBLACK) || defined(LOCAL_SAUVOLA) || defined(LOCAL_PHANSALKAR)
#define REFLECT
#endif
