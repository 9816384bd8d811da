require('./load.js').load('liza').worker().main();
