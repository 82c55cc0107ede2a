/* Linked under the name of each library of an install. As the driver, it is one for CUDA 12.4. */
int cuDriverGetVersion(int* version) {
    *version = 12040;
    return 0;
}
