#define BOOST_TEST_MODULE cubesvd
#include <boost/test/unit_test.hpp>
