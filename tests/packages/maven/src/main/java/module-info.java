module example {
    requires culvert;
}
