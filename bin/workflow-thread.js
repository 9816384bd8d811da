require('./load.js').load('temporal').thread();
